package dev.formiga.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds outside programs. A test that misses one is skipped, except in CI, where it fails. */
public final class Tools {
  private Tools() {}

  public static Path require(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    assertTrue(found.isPresent() || System.getenv("CI") == null, "CI must install " + name);
    assumeTrue(found.isPresent(), name + " is not installed");
    return found.orElseThrow();
  }
}
