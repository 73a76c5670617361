<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weft-api-check</artifactId>
  <name>Weft API check</name>
  <description>Finds what one build of the libraries breaks for the users of another</description>

  <dependencies>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
    </dependency>
  </dependencies>

  <properties>
    <!-- The tests mostly run javac, and end before the optimising compiler would pay. -->
    <test.flags>-XX:TieredStopAtLevel=1</test.flags>
  </properties>
</project>
