# Three brokers, and three copies of every stream: `scripts/fleet --cluster up -d`.
x-command: &command [nats-server, --config, /etc/briefwire/cluster.conf]

x-cluster: &cluster
  CLUSTER_PASSWORD: ${CLUSTER_PASSWORD:?run scripts/fleet, which makes the passwords}
  ROUTE_1: '"nats://route:${CLUSTER_PASSWORD}@nats:6222"'
  ROUTE_2: '"nats://route:${CLUSTER_PASSWORD}@nats-2:6222"'
  ROUTE_3: '"nats://route:${CLUSTER_PASSWORD}@nats-3:6222"'

x-client: &client
  environment:
    BRIEFWIRE_NATS_URL: nats://nats:4222,nats://nats-2:4222,nats://nats-3:4222
    BRIEFWIRE_REPLICAS: "3"

services:
  nats:
    command: *command
    environment:
      <<: *cluster
      NODE: nats-1
    volumes: ["nats-1:/data"]

  nats-2:
    extends: { file: docker-compose.yml, service: nats }
    command: *command
    environment:
      <<: *cluster
      NODE: nats-2
    volumes: ["nats-2:/data"]
    ports: !reset []

  nats-3:
    extends: { file: docker-compose.yml, service: nats }
    command: *command
    environment:
      <<: *cluster
      NODE: nats-3
    volumes: ["nats-3:/data"]
    ports: !reset []

  setup:
    <<: *client
    depends_on:
      nats-2: { condition: service_healthy }
      nats-3: { condition: service_healthy }

  orchestrator: *client
  researcher: *client
  analyst: *client
  analyst-financial: *client
  synthesis: *client
  quality-gate: *client
  publisher: *client
  gateway: *client

volumes:
  nats-1:
  nats-2:
  nats-3:
