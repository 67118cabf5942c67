package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * A law that lists its probabilities. Each step names a block, which steps may share. A block has a
 * row of {@link FixedPointCdf} for each state, or a single row that serves them all.
 */
public final class TableLaw implements FiniteLaw, FiniteSampler {
  static final int KIND = 1;

  private final Space states;
  private final Space actions;
  private final int rows;
  private final int width;
  private final int[] blockOfStep;
  private final IntBuffer[] blocks;

  /** Takes over the blocks, each of {@code rows} rows: 1, or the number of states. */
  public TableLaw(
      Space states, Space actions, int rows, int[] blockOfStep, List<IntBuffer> blocks) {
    this.states = states;
    this.actions = actions;
    this.rows = rows;
    this.width = FixedPointCdf.width(actions.size());
    this.blockOfStep = blockOfStep.clone();
    this.blocks = blocks.toArray(new IntBuffer[0]);
    Decoder.require(
        actions.size() > 0 && blockOfStep.length > 0, "a table has no actions or no steps");
    Decoder.require(
        rows == 1 || (rows > 0 && rows == states.size()), "a table does not fit its states");
    for (int block : blockOfStep)
      Decoder.require(block >= 0 && block < blocks.size(), "a step names no block");
    for (IntBuffer block : blocks)
      Decoder.require(block.limit() == (long) rows * width, "a block has the wrong size");
  }

  @Override
  public Space states() {
    return states;
  }

  @Override
  public Space actions() {
    return actions;
  }

  @Override
  public int steps() {
    return blockOfStep.length;
  }

  @Override
  public String kind() {
    return "table";
  }

  @Override
  public boolean dependsOnState() {
    return rows > 1;
  }

  @Override
  public Optional<TableLaw> storedTable() {
    return Optional.of(this);
  }

  /** The rows in a block: 1 if the law ignores the state. */
  public int rows() {
    return rows;
  }

  /** The number of distinct blocks. */
  public int storedSteps() {
    return blocks.length;
  }

  @Override
  public int blockOf(int step) {
    return blockOfStep[step];
  }

  @Override
  public IntBuffer totals(int step) {
    return blocks[blockOfStep[step]].asReadOnlyBuffer();
  }

  /** The action that a draw picks at the state with this index, or −1 if none is allowed there. */
  public int pick(int step, int state, int draw) {
    return FixedPointCdf.pick(blocks[blockOfStep[step]], start(state), width, draw);
  }

  /** The probability c_t(action|state). It is 0 for every action where none is allowed. */
  public double probability(int step, int state, int action) {
    IntBuffer block = blocks[blockOfStep[step]];
    if (block.get(start(state)) == FixedPointCdf.NO_ACTION) return 0;
    return FixedPointCdf.units(block, start(state), actions.size(), action)
        / (double) FixedPointCdf.ONE;
  }

  @Override
  public FiniteSampler sampler() {
    return this;
  }

  @Override
  public boolean sample(int step, double[] state, RandomGenerator random, double[] action) {
    return sampleAt(step, states.locate(state), random, action);
  }

  @Override
  public boolean sampleNearest(int step, double[] state, RandomGenerator random, double[] action) {
    return sampleAt(step, rows == 1 ? 0 : states.nearest(state), random, action);
  }

  private boolean sampleAt(int step, int index, RandomGenerator random, double[] action) {
    int picked = index < 0 ? -1 : pick(step, index, FixedPointCdf.draw(random));
    if (picked >= 0) actions.point(picked, action, 0);
    return picked >= 0;
  }

  @Override
  public boolean probabilities(int step, double[] state, double[] probabilities) {
    int index = states.locate(state);
    if (index < 0 || pick(step, index, 0) < 0) return false;
    for (int u = 0; u < actions.size(); u++) probabilities[u] = probability(step, index, u);
    return true;
  }

  private int start(int state) {
    return rows == 1 ? 0 : state * width;
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(KIND);
    out.i32(rows);
    out.i32s(blockOfStep);
    out.i32(blocks.length);
    for (IntBuffer block : blocks) out.block(block);
  }

  static TableLaw read(Decoder in, Space states, Space actions) {
    int rows = in.i32();
    int[] blockOfStep = in.i32s();
    int width = FixedPointCdf.width(actions.size());
    long length = (long) rows * width;
    Decoder.require(length > 0 && length <= Decoder.MAX_PIECE, "a block has the wrong size");
    IntBuffer[] blocks = new IntBuffer[in.count(Integer.BYTES * length)];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = in.block(length);
      for (int start = 0; start < length; start += width)
        checkRow(blocks[i], start, width, actions.size());
    }
    return new TableLaw(states, actions, rows, blockOfStep, List.of(blocks));
  }

  private static void checkRow(IntBuffer block, int start, int width, int actions) {
    if (block.get(start) == FixedPointCdf.NO_ACTION) return;
    int before = actions == 1 ? FixedPointCdf.ONE : 0;
    for (int i = start; i < start + width; i++) {
      int total = block.get(i);
      Decoder.require(total >= before && total <= FixedPointCdf.ONE, "a row is not a distribution");
      before = total;
    }
  }
}
