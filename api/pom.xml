<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-api</artifactId>
  <description>The pipeline behind one small surface</description>

  <dependencies>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-transforms</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-codegen-x86</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-codegen-aarch64</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
