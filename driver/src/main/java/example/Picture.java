package example;

/** A grey image with one byte per pixel. */
final class Picture {
    final int width;
    final int height;
    final byte[] pixels;

    Picture(int width, int height) {
        this.width = width;
        this.height = height;
        this.pixels = new byte[width * height];
    }

    /** Stretches the grey levels about the middle one, by a factor in 64ths. */
    void contrast(Picture source, int factor) {
        for (int i = 0; i < pixels.length; i++) {
            int level = 128 + ((((source.pixels[i] & 0xFF) - 128) * factor) >> 6);
            pixels[i] = (byte) Math.max(0, Math.min(255, level));
        }
    }

    void crossFade(Picture from, Picture to, int alpha) {
        for (int i = 0; i < pixels.length; i++) {
            int mixed = (from.pixels[i] & 0xFF) * (256 - alpha) + (to.pixels[i] & 0xFF) * alpha;
            pixels[i] = (byte) (mixed >> 8);
        }
    }

    /** The strength of the edge at each inner pixel. */
    void edges(Picture source) {
        byte[] in = source.pixels;
        for (int y = 1; y < height - 1; y++) {
            int row = y * width;
            for (int x = 1; x < width - 1; x++) {
                int across = (in[row + x + 1] & 0xFF) - (in[row + x - 1] & 0xFF);
                int down = (in[row + x + width] & 0xFF) - (in[row + x - width] & 0xFF);
                pixels[row + x] = (byte) Math.min(Math.abs(across) + Math.abs(down), 255);
            }
        }
    }

    /** The number of pixels that differ from another picture's by more than a tolerance. */
    int changedPixels(Picture other, int tolerance) {
        int count = 0;
        for (int i = 0; i < pixels.length; i++) {
            if (Math.abs((pixels[i] & 0xFF) - (other.pixels[i] & 0xFF)) > tolerance) {
                count++;
            }
        }
        return count;
    }
}
