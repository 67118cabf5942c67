package dev.formiga.cli;

import dev.formiga.testing.BrokerContract;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;

class EmbeddedBrokerLinkTest extends BrokerContract {
  @Override
  protected TestBroker prepare(Path folder) throws IOException {
    return BrokerKind.EMBEDDED.prepare(folder);
  }
}
