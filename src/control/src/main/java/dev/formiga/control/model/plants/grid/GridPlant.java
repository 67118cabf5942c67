package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import java.util.BitSet;
import java.util.List;

/**
 * A robot on a map. Each move other than the chosen one happens with slip/4; a blocked one stays.
 */
public final class GridPlant implements FinitePlant {
  /** The actions. */
  public static final NamedSpace MOVES =
      new NamedSpace("action", List.of("stay", "north", "east", "south", "west"));

  private final CellSpace states;
  private final Floor floor;
  private final GridKernel kernel;

  /** A robot on the free cells of a map, whose move goes astray with probability {@code slip}. */
  public GridPlant(CellSpace states, double slip) {
    this.states = states;
    this.floor = new Floor(states, Motion.STEP, slip, new BitSet());
    this.kernel = new GridKernel(floor);
  }

  @Override
  public CellSpace states() {
    return states;
  }

  @Override
  public NamedSpace actions() {
    return MOVES;
  }

  @Override
  public Kernel kernel(int t) {
    return kernel;
  }

  @Override
  public BlockedMoves blockedMoves() {
    return new BlockedMoves(floor::blockedAt);
  }

  @Override
  public String type() {
    return "grid";
  }
}
