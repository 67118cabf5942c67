package dev.formiga.bench.fuzz;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.Unsigned;
import dev.formiga.agent.release.transfer.FileManifest;

/** The bodies of releases. What one names goes into topics and paths, so it must be plain. */
public final class ReleaseFuzzer {
  private ReleaseFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) {
    Release release;
    try {
      release = Unsigned.decode(input);
    } catch (IllegalArgumentException refused) {
      return;
    }
    for (FileManifest manifest : release.manifests()) {
      if (!manifest.digest().matches("[0-9a-f]{64}") || manifest.chunks() < 1)
        throw new AssertionError(manifest.toString());
    }
  }
}
