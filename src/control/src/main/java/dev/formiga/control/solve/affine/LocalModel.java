package dev.formiga.control.solve.affine;

import org.ejml.data.DMatrixRMaj;

/**
 * What the Riccati recursion found about one point, in the symbols of {@link BackwardPass}.
 *
 * @param jacobian F, the derivatives of the next state by the state and the action
 * @param gain K
 * @param actionCurvature Q_uu
 * @param substeps how many integrate the rates at the point
 * @param nextCurvature V', the curvature of the next step's value
 */
@SuppressWarnings("ArrayRecordComponent") // Models are never compared.
record LocalModel(
    double[] point,
    DMatrixRMaj jacobian,
    DMatrixRMaj gain,
    DMatrixRMaj actionCurvature,
    int substeps,
    DMatrixRMaj nextCurvature) {}
