<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>dir</format>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>gitops-apply</baseDirectory>
  <files>
    <file>
      <source>src/assembly/gitops-apply</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/gitops-apply.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
</assembly>
