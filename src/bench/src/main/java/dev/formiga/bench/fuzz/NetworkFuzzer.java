package dev.formiga.bench.fuzz;

import java.io.IOException;

/** BoolNet files and their rules. */
public final class NetworkFuzzer {
  private NetworkFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Scratch.write("net.bnet", input);
    Scratch.readPlant("{type: boolean, network: net.bnet, flip: 0.1}");
  }
}
