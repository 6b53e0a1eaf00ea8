# The command line, for Tekton steps and other CI systems. See docs/jenkins-x.md.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY .mvn .mvn
COPY cli/pom.xml cli/pom.xml
COPY LICENSE LICENSE
COPY cli/src cli/src
COPY src/main src/main
RUN mvn --batch-mode --quiet --file cli/pom.xml -Dmaven.test.skip package

FROM eclipse-temurin:17-jre
COPY --from=build /source/cli/target/gitops-apply-archive/gitops-apply /opt/gitops-apply
# Tekton runs a step's script in place of the entry point, so the program must be on PATH.
ENV PATH=/opt/gitops-apply/bin:$PATH
USER 1000
WORKDIR /tmp
ENTRYPOINT ["gitops-apply"]
