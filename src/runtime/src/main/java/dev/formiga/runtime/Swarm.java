package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;

/**
 * The fleet that a controller is designed for.
 *
 * @param agents how many there are
 * @param shared true if one plant feels their mean action, false if each is its own plant
 */
public record Swarm(long agents, boolean shared) {
  /** Checks the range. */
  public Swarm {
    Decoder.require(agents > 0, "a swarm has no agents");
  }
}
