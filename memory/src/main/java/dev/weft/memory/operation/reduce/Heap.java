package dev.weft.memory.operation.reduce;

/** The positions of the few greatest keys so far, with the worst on top. Of equal keys, the earlier position is better. */
final class Heap {
    private final long[] keys;
    private final long[] positions;
    private int size;

    Heap(int capacity) {
        this.keys = new long[capacity];
        this.positions = new long[capacity];
    }

    /** The positions come in rising order. */
    void offer(long key, long position) {
        if (size < keys.length) {
            add(key, position);
        } else if (key > keys[0]) {
            replaceWorst(key, position);
        }
    }

    long removeWorst() {
        long worst = positions[0];
        size--;
        replaceWorst(keys[size], positions[size]);
        return worst;
    }

    private void add(long key, long position) {
        int place = size++;
        for (; place > 0 && !isWorse((place - 1) / 2, key, position); place = (place - 1) / 2) {
            set(place, keys[(place - 1) / 2], positions[(place - 1) / 2]);
        }
        set(place, key, position);
    }

    private void replaceWorst(long key, long position) {
        int place = 0;
        while (place < size / 2) {
            int child = 2 * place + 1;
            child += child + 1 < size && isWorse(child + 1, keys[child], positions[child]) ? 1 : 0;
            if (!isWorse(child, key, position)) {
                break;
            }
            set(place, keys[child], positions[child]);
            place = child;
        }
        set(place, key, position);
    }

    private boolean isWorse(int place, long key, long position) {
        return keys[place] < key || (keys[place] == key && positions[place] > position);
    }

    private void set(int place, long key, long position) {
        keys[place] = key;
        positions[place] = position;
    }
}
