package dev.formiga.control.io;

import java.nio.file.Path;

/** A part of a scenario that is built in code. The whole scenario has no keys. */
record CodeLocation(String keys) implements Location {
  @Override
  public Path file() {
    return Path.of("scenario");
  }

  @Override
  public String place() {
    return keys.isEmpty() ? "scenario" : "scenario." + keys;
  }

  @Override
  public String path() {
    return keys.isEmpty() ? "the scenario" : keys;
  }

  @Override
  public Location near(String key) {
    return new CodeLocation(keys.isEmpty() ? key : keys + "." + key);
  }

  @Override
  public Location item(int index) {
    return this;
  }
}
