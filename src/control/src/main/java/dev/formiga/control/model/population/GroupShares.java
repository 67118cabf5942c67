package dev.formiga.control.model.population;

import java.util.Arrays;
import java.util.Optional;

/** The share of agents that a move leaves in each of some groups of states. */
final class GroupShares implements Statistic {
  private final int[] groupOfState;

  GroupShares(int[] groupOfState) {
    this.groupOfState = groupOfState;
  }

  @Override
  public void chargeStates(double[] prices, double[] cost) {
    for (int x = 0; x < cost.length; x++) cost[x] += prices[groupOfState[x]];
  }

  @Override
  public void observe(double share, double[][] flow, double[] arrived, double[] sum) {
    for (int x = 0; x < arrived.length; x++) sum[groupOfState[x]] += share * arrived[x];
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
