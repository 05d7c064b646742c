<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- The installed one, for its formatter and linters. A project of your own needs no parent. -->
  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath/>
  </parent>

  <artifactId>lanewise-examples</artifactId>
  <description>Programs that embed Lanewise, built against its installed artifacts</description>

  <properties>
    <example>FilterAndSum</example>
    <native.access>--enable-native-access=dev.lanewise.runtime</native.access>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useModulePath>true</useModulePath>
          <argLine>${native.access} --illegal-native-access=deny</argLine>
        </configuration>
      </plugin>
      <!-- mvn -q compile exec:exec -Dexample='JavaToC armv8-a target' -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>default-cli</id>
            <configuration>
              <executable>${java.launcher}</executable>
              <commandlineArgs>${native.access} -p %classpath -m dev.lanewise.examples/dev.lanewise.examples.${example}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
