<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only a list of what check_load.py runs against. Nothing is built. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>soie</groupId>
  <artifactId>neo4j-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.0</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>cypher-shell</artifactId>
      <version>5.26.0</version>
    </dependency>
  </dependencies>
</project>
