<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.formiga</groupId>
    <artifactId>formiga-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>formiga-runtime</artifactId>
  <description>The controller file, sampling, frames and the duty cycle of an agent.</description>

  <properties>
    <!-- Line numbers and the names of local variables would take the agent's jar over 500 KB. -->
    <maven.compiler.debuglevel>source</maven.compiler.debuglevel>
  </properties>
</project>
