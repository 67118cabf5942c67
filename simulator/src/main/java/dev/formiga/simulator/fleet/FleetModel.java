package dev.formiga.simulator.fleet;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The broadcaster and agents of one run: from a reading to an action in every actuator. */
public interface FleetModel {
  /**
   * Runs the broadcaster and the agents for one step.
   *
   * @param reading the sensor's message to the broadcaster, or null if there is none
   * @return the feedback ζ that was sent, or NaN if no frame was
   */
  double act(StepContext step, @Nullable Map<String, ?> reading);

  /**
   * Goes on with another plant or controller, or with fewer agents. The blocks replace the earlier
   * ones.
   */
  void continueIn(RunContext next, SensorModel sensorModel, List<ActionBlock> blocks);
}
