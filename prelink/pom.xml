<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-prelink</artifactId>
  <description>The build step that links the invokedynamic sites of lanewise.jar ahead of time</description>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
