package example;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.random.RandomGenerator;

/** Follows the controller that the argument names for ten steps, on its own clock. */
public final class Device {
  private Device() {}

  public static void main(String[] arguments) throws IOException {
    Decider decider = new Decider(Controller.load(Path.of(arguments[0])));
    RandomGenerator random = RandomStreams.distinct("lamp-1");
    double[] light = {0};
    double[] power = {0};
    for (int t = 0; t < 10; t++) {
      if (!decider.decide(t, light, 0, random, power)) throw new IllegalStateException("no action");
      System.out.println("Step " + t + ": power " + power[0]);
      light[0] = power[0];
    }
  }
}
