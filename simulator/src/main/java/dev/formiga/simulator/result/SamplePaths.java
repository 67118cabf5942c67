package dev.formiga.simulator.result;

import java.util.Optional;

/**
 * The states of at most 300 plants at no more than 241 steps: agents of the first run or, if the
 * plant is shared, the first runs. There may be none.
 *
 * @param steps each frame's step, rising from 0 to the last
 * @param points as [frame][variable][plant], in the variables of the plant's states
 * @param floor how robots used their map, if the trial measured that
 */
@SuppressWarnings("ArrayRecordComponent")
public record SamplePaths(int[] steps, float[][][] points, Optional<FloorUse> floor) {
  /** No plant was followed. */
  public static final SamplePaths NONE =
      new SamplePaths(new int[0], new float[0][][], Optional.empty());
}
