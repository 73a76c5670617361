<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-native-stubs</artifactId>
  <name>Weft native stubs</name>
  <description>Optional huge pages, and C kernels for what Java cannot say</description>

  <properties>
    <weft.c.strict>false</weft.c.strict>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-memory</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <weft.c.strict>${weft.c.strict}</weft.c.strict>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- The memory module's properties run again, now with the stubs on the class path. -->
          <execution>
            <id>with-stubs</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <workingDirectory>${project.basedir}/../memory</workingDirectory>
              <testClassesDirectory>${project.basedir}/../memory/target/test-classes</testClassesDirectory>
              <includes>
                <include>CopyPropertyTest</include>
                <include>OverlapTest</include>
                <include>ByIndexTest</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>c-library</id>
      <activation>
        <os>
          <name>Linux</name>
        </os>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <executions>
              <execution>
                <phase>generate-resources</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>sh</executable>
                  <arguments>
                    <argument>src/main/c/build.sh</argument>
                    <argument>${project.build.outputDirectory}/dev/weft/stubs/internal/libweft.so</argument>
                    <argument>${weft.c.strict}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>lint</id>
      <properties>
        <weft.c.strict>true</weft.c.strict>
      </properties>
    </profile>
  </profiles>
</project>
