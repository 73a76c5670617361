/**
 * Checkpoints as one safetensors file for each rank of a device mesh. A {@link dev.weft.memory.checkpoint.Reshard} job
 * writes such a {@link dev.weft.memory.checkpoint.ShardSet} by {@link dev.weft.memory.checkpoint.ShardingRules}, or
 * merges one. It also reads the {@link dev.weft.memory.checkpoint.DistributedCheckpoint} of PyTorch's ranks.
 */
package dev.weft.memory.checkpoint;
