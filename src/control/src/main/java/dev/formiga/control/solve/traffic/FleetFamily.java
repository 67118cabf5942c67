package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.LogWeights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The laws that a fleet may have: any table for a free class, and an exponential law for a {@link
 * FeaturedClass}. Threads may share one.
 */
final class FleetFamily {
  final List<FeaturedClass> featured;

  final TrafficModel model;

  /**
   * A law of the family.
   *
   * @param table its probabilities. Those of a class with features are computed from its weights
   * @param thetas the weights of each class with features
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Member(double[][] table, List<double[]> thetas) {}

  FleetFamily(TrafficModel model) {
    this.model = model;
    featured = model.classes.stream().filter(each -> !each.isFree).map(FeaturedClass::new).toList();
  }

  /**
   * The member that is nearest to a law. A member that keeps {@link Floors#LEAST_LOG} is its own
   * nearest, up to rounding, so a search can pass tables around and recover their weights here.
   */
  Member nearest(double[][] law) {
    if (featured.isEmpty()) return new Member(law, List.of());
    double[] shares = new LoneRobot(model).evaluate(law).spread();
    List<double[]> thetas = featured.stream().map(each -> each.fit(law, shares)).toList();
    double[][] table = Vectors.copyOf(law);
    for (int c = 0; c < featured.size(); c++) featured.get(c).writeLaw(thetas.get(c), table);
    return new Member(table, thetas);
  }

  /**
   * A member from which to search, near a law that is first raised to the {@link Floors}. Weights
   * have no gradient at an action that is never drawn.
   */
  double[][] startNear(double[][] law) {
    if (featured.isEmpty()) return law;
    Floors floors = new Floors(model, false, null);
    double[][] raised = model.table();
    for (int x = 0; x < model.states; x++) {
      double[] row = Arrays.stream(Vectors.column(law, x)).map(Math::log).toArray();
      if (!floors.raise(x, row)) continue;
      LogWeights.normalize(row, row);
      for (int u = 0; u < row.length; u++) raised[u][x] = row[u];
    }
    return nearest(raised).table;
  }

  /** What to add to advice on a poor law: nothing, unless some class has features. */
  String furtherAdvice() {
    return featured.isEmpty() ? "" : ". Other features may also help";
  }

  /** What the agents of each class run. */
  List<Law> laws(Member member) {
    List<Law> laws = new ArrayList<>();
    int next = 0;
    for (TrafficClass each : model.classes) {
      if (next < featured.size() && featured.get(next).robots == each) {
        laws.add(featured.get(next).law(member.thetas.get(next++)));
        continue;
      }
      TableBuilder table =
          new TableBuilder(each.mdp.plant().states(), each.mdp.plant().actions(), 1);
      table.add(0, each.partOf(member.table));
      laws.add(table.build());
    }
    return laws;
  }
}
