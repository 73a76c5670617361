<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>weft-examples</artifactId>
  <name>Weft examples</name>
  <description>The programs of the guide, built only to be tested</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-memory</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-native-stubs</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
