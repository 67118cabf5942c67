/**
 * The design for an objective whose agents have continuous states. It follows the mean and the
 * covariance of each class of agents, where a design on a grid follows the share at each state.
 */
@NullMarked
package dev.formiga.control.solve.moments;

import org.jspecify.annotations.NullMarked;
