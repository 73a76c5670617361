/**
 * Tensors spread over many ranks. A {@link dev.weft.views.mesh.DeviceMesh} arranges the ranks, a {@link
 * dev.weft.views.mesh.Sharding} says what each holds, and a {@link dev.weft.views.mesh.ReshardPlan} lists the copies
 * that lead from one sharding to another.
 *
 * <p>As in PyTorch and MPI, a <em>rank</em> here is the {@code int} that names a device. The number of a mesh's axes is
 * {@code shape().rank()}.
 */
package dev.weft.views.mesh;
