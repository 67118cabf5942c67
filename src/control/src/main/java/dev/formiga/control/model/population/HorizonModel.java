package dev.formiga.control.model.population;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;

/**
 * Every step's kernel and ideal, kept because the solver passes over them many times. The arrays
 * are shared: do not change them.
 */
public final class HorizonModel {
  public final FinitePlant plant;
  public final int steps;
  public final int states;
  public final int actions;

  /** The distribution of x_0. */
  public final double[] initial;

  public final Kernel[] kernels;

  /** The log weights that each step's law is compared with, as [t][u][x]. */
  public final double[][][] logIdeal;

  /** Takes over the arrays. */
  public HorizonModel(
      FinitePlant plant, double[] initial, Kernel[] kernels, double[][][] logIdeal) {
    this.plant = plant;
    this.initial = initial;
    this.kernels = kernels;
    this.logIdeal = logIdeal;
    steps = kernels.length;
    states = plant.states().size();
    actions = plant.actions().size();
  }
}
