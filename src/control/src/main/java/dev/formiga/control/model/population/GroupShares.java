package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Columns;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The share of agents that a move leaves in each of some groups of states. */
final class GroupShares implements Statistic {
  private final int[] groupOfState;

  /** Whether each state is the group of its own number, so that vector instructions will do. */
  private final boolean isByState;

  GroupShares(int[] groupOfState) {
    this.groupOfState = groupOfState;
    isByState = IntStream.range(0, groupOfState.length).allMatch(x -> groupOfState[x] == x);
  }

  @Override
  public void chargeStates(double[] prices, double[] cost) {
    if (isByState) Columns.affine(1, prices, cost, cost, cost.length);
    else for (int x = 0; x < cost.length; x++) cost[x] += prices[groupOfState[x]];
  }

  @Override
  public void observe(double share, double[][] flow, double[] arrived, double[] sum) {
    if (isByState) Columns.affine(share, arrived, sum, sum, arrived.length);
    else for (int x = 0; x < arrived.length; x++) sum[groupOfState[x]] += share * arrived[x];
  }

  @Override
  public Optional<int[]> groupOfState() {
    return Optional.of(groupOfState);
  }

  @Override
  public Statistic restrictedTo(int[] from, int[] to) {
    return new GroupShares(Arrays.stream(to).map(x -> groupOfState[x]).toArray());
  }
}
