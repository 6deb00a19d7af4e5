<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>consumers</artifactId>
    <version>1</version>
  </parent>

  <artifactId>libraries</artifactId>
  <description>Libraries that load something on an event loop, under each detector. It has only tests.</description>

  <properties>
    <gateway.version>@gateway.oldest.version@</gateway.version>
    <loadbalancer.version>4.3.3</loadbalancer.version>
    <springdoc.version>2.9.1</springdoc.version>
    <spring-boot.repackage.skip>true</spring-boot.repackage.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.cloud</groupId>
      <artifactId>spring-cloud-starter-gateway-server-webflux</artifactId>
      <version>${gateway.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.cloud</groupId>
      <artifactId>spring-cloud-starter-loadbalancer</artifactId>
      <version>${loadbalancer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springdoc</groupId>
      <artifactId>springdoc-openapi-starter-webflux-ui</artifactId>
      <version>${springdoc.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-thymeleaf</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.6.0-1</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.offload</groupId>
      <artifactId>offload-spring-boot-autoconfigure</artifactId>
      <version>@project.version@</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <!-- The default execution has no flag, and so uses Flight Recorder. -->
            <id>blockhound</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${argLine} -XX:+AllowRedefinitionToAddDeleteMethods -Doffload.blockhound.mode=fail</argLine>
              <reportNameSuffix>blockhound</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>boot-4</id>
      <properties>
        <gateway.version>@gateway.version@</gateway.version>
        <loadbalancer.version>5.1.0</loadbalancer.version>
        <springdoc.version>3.2.0</springdoc.version>
      </properties>
    </profile>
  </profiles>
</project>
