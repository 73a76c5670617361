<?xml version="1.0" encoding="UTF-8"?>
<!-- A project that depends on Weft as any other would. Copy this folder anywhere to start one of your own. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>outside</artifactId>
  <version>1.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <weft.version>0.2.0</weft.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-memory</artifactId>
      <version>${weft.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-native-stubs</artifactId>
      <version>${weft.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <!-- `mvn package` leaves this project's jar and all that it needs in target/lib. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <!-- To a module that requires Weft's, javac announces the Vector API. -->
            <arg>-Xlint:all,-incubating</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dweft.repository=file:///FOLDER/repository takes Weft from a package, and not from `./weft install`. -->
    <profile>
      <id>weft-package</id>
      <activation>
        <property>
          <name>weft.repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>weft</id>
          <url>${weft.repository}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>
</project>
