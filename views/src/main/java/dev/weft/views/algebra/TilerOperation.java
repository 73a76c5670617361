package dev.weft.views.algebra;

/** What an operation with a tiler does to one mode and its tile: as a closed form, and as two layouts to chain. */
enum TilerOperation {
    COMPOSE {
        @Override
        Factors factors(Modes mode, Modes tile) {
            Composition.checkReach(mode, tile);
            return new Factors(mode, tile);
        }

        @Override
        Modes closedForm(Modes mode, Modes tile) {
            return Composition.of(mode, tile);
        }
    },

    DIVIDE {
        @Override
        Factors factors(Modes mode, Modes tile) {
            return new Factors(mode, Modes.join(tile, Complement.covering(tile, mode.size())));
        }

        @Override
        Modes closedForm(Modes mode, Modes tile) {
            Modes tiles = factors(mode, tile).outer();
            if (tiles.cosize() > mode.size()) {
                throw new Composition.Unmet("the tiles are ragged (copies of " + Failures.text(tile) + " cover "
                        + tiles.cosize() + " indices, but " + Failures.text(mode) + " has " + mode.size() + ")");
            }
            return Composition.of(mode, tiles);
        }
    },

    PRODUCT {
        @Override
        Factors factors(Modes mode, Modes tile) {
            Modes places = Complement.places(mode, tile.cosize());
            return new Factors(Modes.join(mode, places), Modes.join(Modes.of(mode.size(), places.size()), tile));
        }

        @Override
        Modes closedForm(Modes mode, Modes tile) {
            return Modes.join(mode, Composition.of(Complement.places(mode, tile.cosize()), tile));
        }
    };

    /** The map through {@code outer} and then {@code inner}. Where the first reaches past the second, it is masked. */
    record Factors(Modes inner, Modes outer) {}

    abstract Factors factors(Modes mode, Modes tile);

    /** Throws {@link Composition.Unmet} where there is none. */
    abstract Modes closedForm(Modes mode, Modes tile);
}
