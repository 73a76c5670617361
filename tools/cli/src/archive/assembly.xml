<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/archive/bin/weft</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>755</fileMode>
    </file>
    <file>
      <source>../../LICENSE</source>
      <fileMode>644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>src/archive</directory>
      <outputDirectory/>
      <includes>
        <include>lib/*</include>
        <include>licenses/*</include>
      </includes>
      <fileMode>644</fileMode>
      <directoryMode>755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
      <fileMode>644</fileMode>
      <directoryMode>755</directoryMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
