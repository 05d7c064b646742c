<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-runtime</artifactId>
  <description>CPU detection, executable memory and downcalls</description>

  <build>
    <plugins>
      <!-- Projects that compile for Java 8 use the annotations. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/MustVectorize.java</exclude>
                <exclude>**/Reassociate.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>annotations</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <includes>
                <include>**/MustVectorize.java</include>
                <include>**/Reassociate.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
