<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.offload</groupId>
    <artifactId>offload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>offload-consumer-tests</artifactId>
  <name>Offload consumer tests</name>
  <description>Builds the projects in consumers/ against the packaged jars, and runs them.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <skipTests>false</skipTests>
    <invoker.skip>${skipTests}</invoker.skip>
    <consumers.repository>${project.build.directory}/repository</consumers.repository>
    <consumers.clones>${project.build.directory}/projects</consumers.clones>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-spring-boot-starter-test</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-spring-boot-autoconfigure</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
                <include>consumers/*/src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <localRepositoryPath>${consumers.repository}</localRepositoryPath>
          <extraArtifacts>
            <extraArtifact>dev.offload:offload-spring-boot-autoconfigure:${project.version}:jar:sources</extraArtifact>
            <extraArtifact>dev.offload:offload-spring-boot-autoconfigure:${project.version}:jar:javadoc</extraArtifact>
            <extraArtifact>dev.offload:offload-spring-boot-autoconfigure:${project.version}:jar:tests</extraArtifact>
          </extraArtifacts>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <pomIncludes>consumers/pom.xml</pomIncludes>
          <cloneProjectsTo>${consumers.clones}</cloneProjectsTo>
          <settingsFile>settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <environmentVariables>
            <!-- Error Prone needs the options in .mvn/jvm.config. -->
            <MAVEN_BASEDIR>${project.basedir}/../..</MAVEN_BASEDIR>
          </environmentVariables>
          <streamLogsOnFailures>true</streamLogsOnFailures>
        </configuration>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <argLine>${argLine} -XX:+UseSerialGC</argLine>
          <systemPropertyVariables>
            <consumers.directory>${consumers.clones}/consumers</consumers.directory>
            <consumers.repository>${consumers.repository}</consumers.repository>
            <offload.version>${project.version}</offload.version>
            <boot.oldest>${spring-boot.oldest.version}</boot.oldest>
            <boot.middle>4.1.4</boot.middle>
            <boot.newest>${spring-boot.version}</boot.newest>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>no-tests</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>true</value>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
  </profiles>
</project>
