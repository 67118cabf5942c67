# A small fleet on one machine, with TLS, the ACL and a standby. From the top of the checkout:
#   mvn -Prelease -Dquick -DskipTests package
#   deploy/certificates.sh deploy/site server broker broker localhost 127.0.0.1
#   deploy/certificates.sh deploy/site client broadcaster standby a1 sensor operator
#   ./formiga keygen -o deploy/site/release
#   cp config/dosing.yaml deploy/site/scenario.yaml
#   ./formiga synthesize deploy/site/scenario.yaml -o deploy/site/controller.fpc
#   mkdir -p deploy/site/state/broker
#   OWNER=$(id -u):$(id -g) docker compose -f deploy/compose.yaml up --build
# Then deploy controller.fpc as the operator, and publish readings as the sensor, on
# ssl://localhost:8883. Each container is given its own key and no other.
name: formiga

x-service: &service
  user: ${OWNER:?set OWNER to the uid:gid that owns deploy/site}
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-formiga: &formiga
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile}
  depends_on: [broker]
  read_only: true
  tmpfs: [/tmp]

x-authority: &authority ./site/ca.crt:/etc/formiga/ca.crt:ro
x-trust: &trust ./site/release.pub:/etc/formiga/release.pub:ro
x-scenario: &scenario ./site/scenario.yaml:/etc/formiga/scenario.yaml:ro
x-controller: &controller ./site/controller.fpc:/etc/formiga/controller.fpc:ro

services:
  broker:
    <<: *service
    image: eclipse-mosquitto:2.0
    command:
      - sh
      - -c
      - |
        tls=/etc/mosquitto/formiga
        while sleep 1; do
          sh /etc/mosquitto/save.sh $$$$ -h localhost -p 8883 \
            --cafile $$tls/ca.crt --cert $$tls/broker.crt --key $$tls/broker.key
        done &
        exec mosquitto -c /etc/mosquitto/formiga.conf
    working_dir: /mosquitto/data
    ports: ["127.0.0.1:8883:8883"]
    volumes:
      - ./mosquitto/formiga.conf:/etc/mosquitto/formiga.conf:ro
      - ./mosquitto/save.sh:/etc/mosquitto/save.sh:ro
      - ./mosquitto/acl:/etc/mosquitto/formiga/acl:ro
      - ./site/ca.crt:/etc/mosquitto/formiga/ca.crt:ro
      - ./site/broker.crt:/etc/mosquitto/formiga/broker.crt:ro
      - ./site/broker.key:/etc/mosquitto/formiga/broker.key:ro
      - ./site/state/broker:/mosquitto/data

  broadcaster:
    <<: *formiga
    command: >-
      broadcast /etc/formiga/scenario.yaml --controller /etc/formiga/controller.fpc
      --id broadcaster --fleet ward --broker ssl://broker:8883
      --trust /etc/formiga/release.pub --state /var/lib/formiga
      --tls-ca /etc/formiga/ca.crt --tls-cert /etc/formiga/tls.crt --tls-key /etc/formiga/tls.key
    volumes:
      - *authority
      - *trust
      - *scenario
      - *controller
      - ./site/broadcaster.crt:/etc/formiga/tls.crt:ro
      - ./site/broadcaster.key:/etc/formiga/tls.key:ro
      - broadcaster:/var/lib/formiga

  standby:
    <<: *formiga
    command: >-
      broadcast /etc/formiga/scenario.yaml --controller /etc/formiga/controller.fpc
      --id standby --fleet ward --broker ssl://broker:8883
      --trust /etc/formiga/release.pub --state /var/lib/formiga
      --tls-ca /etc/formiga/ca.crt --tls-cert /etc/formiga/tls.crt --tls-key /etc/formiga/tls.key
    volumes:
      - *authority
      - *trust
      - *scenario
      - *controller
      - ./site/standby.crt:/etc/formiga/tls.crt:ro
      - ./site/standby.key:/etc/formiga/tls.key:ro
      - standby:/var/lib/formiga

  agents:
    <<: *formiga
    command: >-
      agent --count 200 --id a1 --fleet ward --broker ssl://broker:8883
      --trust /etc/formiga/release.pub --state /var/lib/formiga
      --tls-ca /etc/formiga/ca.crt --tls-cert /etc/formiga/tls.crt --tls-key /etc/formiga/tls.key
    logging: {driver: local} # it rotates, and every action is a line
    volumes:
      - *authority
      - *trust
      - ./site/a1.crt:/etc/formiga/tls.crt:ro
      - ./site/a1.key:/etc/formiga/tls.key:ro
      - agents:/var/lib/formiga

  # For stock plugs: issue a certificate to "gateway", write
  # deploy/site/wiring.yaml, and add --profile plugs.
  gateway:
    <<: *formiga
    profiles: [plugs]
    command: >-
      gateway /etc/formiga/wiring.yaml --id gateway --fleet ward --broker ssl://broker:8883
      --trust /etc/formiga/release.pub --state /var/lib/formiga
      --tls-ca /etc/formiga/ca.crt --tls-cert /etc/formiga/tls.crt --tls-key /etc/formiga/tls.key
    volumes:
      - *authority
      - *trust
      - ./site/wiring.yaml:/etc/formiga/wiring.yaml:ro
      - ./site/gateway.crt:/etc/formiga/tls.crt:ro
      - ./site/gateway.key:/etc/formiga/tls.key:ro
      - gateway:/var/lib/formiga

  # For a scenario with replan: issue a certificate to "planner", put the scenario and its
  # forecasts in deploy/site/plan, and add --profile replan. The folder is mounted, and not
  # each file, so that the planner sees a forecast that is renamed over the old one.
  planner:
    <<: *formiga
    profiles: [replan]
    command: >-
      replan /etc/formiga/plan/scenario.yaml --key /etc/formiga/release.key
      --fleet ward --broker ssl://broker:8883
      --tls-ca /etc/formiga/ca.crt --tls-cert /etc/formiga/tls.crt --tls-key /etc/formiga/tls.key
    cpu_shares: 128 # a design must not delay the broadcaster's frames
    volumes:
      - *authority
      - ./site/plan:/etc/formiga/plan:ro
      - ./site/release.key:/etc/formiga/release.key:ro
      - ./site/planner.crt:/etc/formiga/tls.crt:ro
      - ./site/planner.key:/etc/formiga/tls.key:ro

volumes:
  gateway:
  broadcaster:
  standby:
  agents:
