package dev.formiga.control.scenario;

import dev.formiga.control.expr.MatrixFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** An ideal of a linear plant as it was stated. Each part is parsed once its location is known. */
record StatedNormal(
    Function<Location, MatrixFormula> mean,
    Function<Location, MatrixFormula> matrix,
    Spread spread) {
  /** What the matrix is. */
  enum Spread {
    COVARIANCE,
    PRECISION
  }

  static StatedNormal of(double[] mean, double[][] matrix, Spread spread) {
    return new StatedNormal(
        at -> MatrixFormula.of(new double[][] {mean}), at -> MatrixFormula.of(matrix), spread);
  }

  static StatedNormal of(String[] mean, String[][] matrix, Spread spread) {
    return new StatedNormal(
        at -> MatrixFormula.parse(mean, at), at -> MatrixFormula.parse(matrix, at), spread);
  }

  /** The ideal over a space at each step. */
  PerStep<NormalIdeal> bind(Location at, Space space, Scope scope) {
    int size = space.dimension();
    MatrixFormula centre = mean.apply(at.near("mean"));
    Checks.count(at.near("mean"), centre.columns(), size);
    Location key = at.near(spread.name().toLowerCase(Locale.ROOT));
    return MatrixFormula.byStep(
        List.of(centre, matrix.apply(key).requireShape(key, size, size)),
        scope,
        rows ->
            spread == Spread.COVARIANCE
                ? NormalIdeal.ofCovariance(rows.get(0)[0], rows.get(1), size, at)
                : NormalIdeal.ofPrecision(rows.get(0)[0], rows.get(1), size, at));
  }
}
