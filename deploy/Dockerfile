# From the top of the checkout:
#   mvn -Prelease -Dquick -DskipTests package
#   docker build -f deploy/Dockerfile -t formiga:0.2.0 .
FROM eclipse-temurin:17-jre-jammy

ADD target/formiga-0.2.0.tar.gz /opt/
RUN ln -s /opt/formiga-0.2.0/bin/formiga /usr/local/bin/formiga \
    && install -d -m 1777 /var/lib/formiga

# A broadcaster keeps "stopped" and "finished" here. Give it a named volume, which outlives the container.
ENV XDG_STATE_HOME=/var/lib/formiga
VOLUME /var/lib/formiga

USER 10001:10001
WORKDIR /var/lib/formiga

# The launcher replaces itself with the JVM, so "docker stop" reaches an agent, which goes safe.
ENTRYPOINT ["formiga"]
CMD ["--help"]
