package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.kernel.Kernel;
import java.util.random.RandomGenerator;

/** Draws without listing a row, and works out a draw's probability only when it is asked for. */
abstract class FactorSampler implements Kernel.TransitionSampler {
  private int lastState;
  private int lastAction;
  private int lastNext;

  abstract int drawNext(int state, int action, RandomGenerator random);

  abstract double probabilityOf(int state, int action, int next);

  @Override
  public final int draw(int state, int action, RandomGenerator random) {
    lastState = state;
    lastAction = action;
    lastNext = drawNext(state, action, random);
    return lastNext;
  }

  @Override
  public final double probability() {
    return probabilityOf(lastState, lastAction, lastNext);
  }
}
