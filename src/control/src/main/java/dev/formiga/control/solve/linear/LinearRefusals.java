package dev.formiga.control.solve.linear;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import org.ejml.data.Complex_F64;

/** The reasons why a linear plant may have no design. Each takes the scenario's location. */
final class LinearRefusals {
  private LinearRefusals() {}

  static RuntimeException unstabilisable(Location scenario, Complex_F64 mode) {
    return scenario
        .near("plant")
        .error(
            "the plant cannot be stabilised: no action moves A's mode with eigenvalue "
                + show(mode),
            "Give B a column that reaches that mode, let an offset decay slowly (0.999 in place of 1), or use a short finite horizon");
  }

  static RuntimeException undetectable(
      Location scenario, Complex_F64 growing, Complex_F64 drifting) {
    return scenario
        .near("ideal")
        .near("state")
        .error(
            "the problem is not detectable: ideal.state never sees A's modes with the eigenvalues "
                + show(growing)
                + " and "
                + show(drifting)
                + ", and the first of them grows",
            "Give those modes some weight in its precision");
  }

  static RuntimeException drifts(Location scenario, Complex_F64 mode) {
    return scenario
        .near("cost")
        .error(
            "no square in the cost or in ideal.state sees A's mode with eigenvalue "
                + show(mode)
                + ", so it would drift for ever",
            "Give that mode some weight, or give a number of steps");
  }

  /** The step is a phrase such as " at step 9", or empty. */
  static RuntimeException freeAction(Location scenario, String step) {
    return scenario
        .near("ideal")
        .near("action")
        .error(
            "no law is best"
                + step
                + ": some direction of the action has no weight in ideal.action, and moves nothing that ideal.state weighs",
            "Give every action some precision");
  }

  static RuntimeException noNominalLaw(Location scenario) {
    return scenario
        .near("safe_action")
        .error(
            "safe_action: nominal draws from ideal.action, whose singular precision is no distribution",
            "Give a fixed safe action, or give every action some precision");
  }

  static RuntimeException notConverged(Location scenario) {
    return new NotConvergedException(
        scenario.near("plant").place(),
        "the Riccati equation has not converged",
        "Rescale the variables to similar sizes");
  }

  /** An eigenvalue, with its conjugate if it is complex. */
  static String show(Complex_F64 mode) {
    return Numbers.show(mode.real)
        + (mode.isReal() ? "" : " ± " + Numbers.show(Math.abs(mode.imaginary)) + "i");
  }
}
