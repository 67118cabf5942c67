package dev.formiga.fleet.dashboard;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FiniteLaw;
import org.junit.jupiter.api.Test;

class PredictedSpreadTest {
  @Test
  void followsATwoCellChainAndCatchesUpWithALongRun() {
    Controller controller =
        VirtualWatch.design(
            """
            plant: {type: grid, rows: ['..']}
            ideal: {state: {cost: col}}
            initial: {forbid: col == 0}
            horizon: infinite
            """);
    FiniteLaw law = controller.law().finite().orElseThrow();
    double right = law.table(0)[controller.actions().indexOf("east")][0];
    double left = law.table(0)[controller.actions().indexOf("west")][1];
    PredictedSpread spread =
        new PredictedSpread(StoredModel.read(controller).orElseThrow(), law, controller.schedule());
    for (long step : new long[] {0, 3, 1_000_000_000_000L, 2}) {
      spread.moveTowards(step);
      // From the second cell, a two-state chain is in the first with this probability.
      double first = left / (left + right) * (1 - Math.pow(1 - left - right, (double) step));
      assertEquals(step, spread.step());
      assertArrayEquals(new double[] {first, 1 - first}, spread.marginal(), 1e-6);
    }
  }
}
