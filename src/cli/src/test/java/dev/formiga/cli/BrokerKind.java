package dev.formiga.cli;

import dev.formiga.fleet.broker.EmbeddedBroker;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;

/** The brokers that tests run on. Without Mosquitto its tests are skipped, except in CI. */
enum BrokerKind {
  EMBEDDED,
  MOSQUITTO;

  /** Prepares a broker that lets anyone do anything, without starting it. */
  TestBroker prepare(Path folder) throws IOException {
    return this == EMBEDDED
        ? new TestBroker(TestBroker.freePort(), port -> EmbeddedBroker.start(port)::close)
        : TestBroker.mosquitto(folder);
  }

  TestBroker start(Path folder) throws IOException {
    return prepare(folder).start();
  }
}
