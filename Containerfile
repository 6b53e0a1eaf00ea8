# The command line, for Tekton steps and other CI systems. See docs/jenkins-x.md.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY .mvn .mvn
COPY cli/pom.xml cli/pom.xml
COPY cli/src/main cli/src/main
COPY src/main src/main
RUN mvn --batch-mode --quiet --file cli/pom.xml -Dmaven.test.skip package

FROM eclipse-temurin:17-jre
COPY --from=build /source/cli/target/gitops-apply.jar /opt/gitops-apply/
COPY --from=build /source/cli/target/lib /opt/gitops-apply/lib
# Tekton runs a step's script in place of the entry point, so the program must be on PATH.
RUN printf '%s\n' '#!/bin/sh' \
      'exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar /opt/gitops-apply/gitops-apply.jar "$@"' \
      >/usr/local/bin/gitops-apply \
    && chmod 755 /usr/local/bin/gitops-apply
USER 1000
WORKDIR /tmp
ENTRYPOINT ["gitops-apply"]
