<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-vplan</artifactId>
  <description>The recipe graph, its analyses and its lowering to vector IR</description>

  <dependencies>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
