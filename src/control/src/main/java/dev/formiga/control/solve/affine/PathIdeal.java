package dev.formiga.control.solve.affine;

import dev.formiga.runtime.expr.Expression;
import org.ejml.data.DMatrixRMaj;

/** A normal ideal, as the design about a path reads it. Its expressions read the plant's slots. */
interface PathIdeal {
  /** A variable's mean at a point. */
  double mean(int variable, double[] point);

  /** A variable's std at a point when the others are fixed, which is infinite if it is free. */
  double std(int variable, double[] point);

  /** Adds a multiple of the precision at a point to a matrix. */
  void addPrecision(double[] point, double multiple, DMatrixRMaj sum);

  /** Half the squared distance from the mean, as the precision weighs it. */
  Expression halfSquares();

  /** The {@link #halfSquares} at a step, for an ideal whose means and stds name no variable. */
  Expression halfSquaresAt(int t);
}
