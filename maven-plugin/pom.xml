<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <description>Gives a project's loops vector code, ahead of time</description>

  <prerequisites>
    <maven>3.6.3</maven>
  </prerequisites>

  <properties>
    <!-- The plugin runs in Maven's JVM, and starts another for the compiler. -->
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
    <maven.api.version>3.9.11</maven.api.version>
    <plugin.tools.version>3.15.2</plugin.tools.version>
    <scratch.repository>${project.build.directory}/repository</scratch.repository>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-driver</artifactId>
      <version>${project.version}</version>
      <classifier>all</classifier>
      <scope>runtime</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>${maven.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <!-- The sample project compiles against its annotations. -->
    <dependency>
      <groupId>dev.lanewise</groupId>
      <artifactId>lanewise-runtime</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <configuration>
          <goalPrefix>lanewise</goalPrefix>
          <requiredJavaVersion>17</requiredJavaVersion>
          <mojoDependencies>
            <mojoDependency>org.apache.maven:maven-plugin-api</mojoDependency>
          </mojoDependencies>
        </configuration>
      </plugin>
      <!-- The sample project finds this build's artifacts here, and not in the user's repository. -->
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.9.1</version>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
            </goals>
            <configuration>
              <localRepositoryPath>${scratch.repository}</localRepositoryPath>
              <scope>test</scope>
              <skipInstallation>${skipTests}</skipInstallation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <systemPropertyVariables>
            <maven.home>${maven.home}</maven.home>
            <lanewise.version>${project.version}</lanewise.version>
            <scratch.repository>${scratch.repository}</scratch.repository>
            <user.repository>${settings.localRepository}</user.repository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
