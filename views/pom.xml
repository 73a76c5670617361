<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>weft-views</artifactId>
  <name>Weft views</name>
  <description>Layouts, chains of them and their simplifier: coordinates only</description>

  <properties>
    <weft.internal>false</weft.internal>
    <weft.module>dev.weft.views</weft.module>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- No kernel runs here, and the optimising compiler would take half of the CPU time. -->
          <argLine>${test.flags} -XX:TieredStopAtLevel=1</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
