package dev.formiga.agent.link;

import dev.formiga.testing.BrokerContract;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;

class MosquittoLinkTest extends BrokerContract {
  @Override
  protected TestBroker prepare(Path folder) throws IOException {
    return TestBroker.mosquitto(folder);
  }
}
