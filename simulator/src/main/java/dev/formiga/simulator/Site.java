package dev.formiga.simulator;

import dev.formiga.control.dynamics.Noise;

/**
 * What one run is given.
 *
 * @param run its number, from 0
 */
record Site(World world, Bench.Pool benches, Album album, int run) {
  Noise noise(World.Use use, int index) {
    return world.noise(run, use, index);
  }
}
