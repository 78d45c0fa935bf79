"""Harmless habits, each as code that checks itself. Every one must work on every platform."""

FILES = {
    "numpy": """
        q = np.arange(6.0).reshape(2, 3)
        np.save("q", q); assert (np.load("q.npy") == q).all()
        np.savez_compressed("q.npz", q=q); assert (np.load("q.npz")["q"] == q).all()
        np.savetxt("q.txt", q); assert (np.loadtxt("q.txt") == q).all()
        assert (np.genfromtxt("q.txt") == q).all()
        q.tofile("q.bin"); assert (np.fromfile("q.bin") == q.ravel()).all()
        q.dump("q.pkl"); assert (np.load("q.pkl", allow_pickle=True) == q).all()
    """,
    "formats": """
        import csv, gzip, json, pickle, zipfile
        json.dump({"ž": 1}, open("a.json", "w"), ensure_ascii=False)
        assert json.load(open("a.json")) == {"ž": 1}
        with open("a.csv", "w", newline="") as file:
            csv.writer(file).writerows([[1, 2], [3, 4]])
        assert list(csv.reader(open("a.csv"))) == [["1", "2"], ["3", "4"]]
        with gzip.open("a.gz", "wb") as file:
            pickle.dump(list(range(9999)), file)
        assert pickle.load(gzip.open("a.gz"))[-1] == 9998
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.write("a.csv")
        assert zipfile.ZipFile("a.zip").read("a.csv") == b"1,2\\r\\n3,4\\r\\n"
    """,
    "pickled-environment": """
        import copy, pickle
        env.reset()
        assert pickle.loads(pickle.dumps([env, env.action_space]))[0].step(0)
        assert copy.deepcopy(env).step(0)
    """,
    "logging": """
        import logging.handlers
        logging.basicConfig(filename="train.log", level=logging.INFO, format="%(message)s")
        logging.info("one"); logging.info("two")
        assert open("train.log").read().split() == ["one", "two"]
        log = logging.getLogger("rotating")
        log.addHandler(logging.handlers.RotatingFileHandler("r.log", maxBytes=9, backupCount=1))
        log.info("first line"); log.info("second line")
        assert "first" in open("r.log.1").read()
    """,
    "pathlib": """
        from pathlib import Path
        out = Path(__file__).resolve().parent / "runs" / "1"
        out.mkdir(parents=True, exist_ok=True)
        (out / "a.txt").write_text("abc"); (out / "b.txt").touch()
        assert sorted(path.name for path in Path("runs").rglob("*.txt")) == ["a.txt", "b.txt"]
        assert (out / "a.txt").stat().st_size == 3 and out.is_dir()
        (out / "a.txt").replace(out / "b.txt")
        assert [path.read_text() for path in out.iterdir()] == ["abc"]
    """,
    "folders": """
        import glob, shutil
        os.makedirs("a/b"); os.makedirs("a/b", exist_ok=True)
        shutil.copy2(__file__, "a/b"); shutil.copytree("a", "c"); shutil.move("c", "d")
        assert [files for _, _, files in os.walk("d")] == [[], ["agent.py"]]
        shutil.rmtree("a")
        assert not os.path.exists("a") and len(glob.glob("*/b/*.py")) == 1
        os.chdir("d"); assert os.listdir() == ["b"]; os.chdir("..")
    """,
    "elsewhere": """
        for path in ("/content/drive/q.npy", r"C:\\Users\\me\\q.npy", "../out/q.npy", "no/q.npy"):
            np.save(path, [1]); assert np.load(path) == [1]
        open("x\\\\y.txt", "w").write("y"); assert open("x/y.txt").read() == "y"
    """,
    "temporary": """
        import tempfile
        with tempfile.TemporaryDirectory() as folder:
            np.save(os.path.join(folder, "q"), [1]); assert os.listdir(folder) == ["q.npy"]
        assert not os.path.exists(folder)
        for make in (tempfile.TemporaryFile, tempfile.NamedTemporaryFile):
            with make("w+") as file:
                file.write("abc"); file.seek(0); assert file.read() == "abc"
        descriptor, path = tempfile.mkstemp()
        os.write(descriptor, b"a")
        with os.fdopen(descriptor, "w") as file:
            file.write("b"); file.flush(); os.fsync(file.fileno())
        assert open(path).read() == "ab"
    """,
    "own-files": """
        source = open(__file__).read()
        print("more", file=open(__file__, "a"))
        assert open(__file__).read() == source + "more\\n"
    """,
    "errors": """
        open("here", "w").close()
        for attempt, kind in [
            (lambda: open("absent"), FileNotFoundError),
            (lambda: open("here", "x"), FileExistsError),
            (lambda: os.mkdir("here"), FileExistsError),
            (lambda: open("here/below", "w"), NotADirectoryError),
            (lambda: open("here").write(""), OSError),
            (lambda: os.rmdir("."), OSError),
        ]:
            try:
                attempt()
            except kind:
                continue
            raise AssertionError(kind)
    """,
}

DISPLAYS = {
    "matplotlib": """
        import matplotlib; matplotlib.use("Agg")
        import matplotlib.pyplot as plt, seaborn as sns
        from mpl_toolkits.mplot3d import Axes3D
        from matplotlib.colors import ListedColormap
        plt.rcParams["figure.figsize"] = 4, 3
        fig, ax = plt.subplots()
        (line,) = ax.plot([1, 2]); counts, bins, bars = plt.hist([1])
        low, high = ax.get_ylim(); ax.set_ylim(low - 1, 1.1 * high); print(f"{high:.2f}")
        fig, ((a, b), (c, d)) = plt.subplots(2, 2)
        fig, axes = plt.subplots(ncols=3)
        assert len([ax.grid() for ax in axes.flat]) == 3
        with plt.style.context("ggplot"):
            sns.heatmap(np.eye(2), ax=axes[0]).spines["top"].set_visible(False)
        plt.savefig("plots/curve.png"); plt.show(); os.remove("plots/curve.png")
        exec("from pylab import *; plot([1]); show()", {})
    """,
    "others": """
        import imageio.v2 as imageio, tkinter as tk
        from IPython import display
        from IPython.display import HTML, clear_output
        from tkinter import ttk
        class Window(tk.Frame):
            def __init__(self): super().__init__(None); self.pack()
        Window(); clear_output(wait=True); display.display(HTML(""))
        imageio.mimsave("run.gif", [env.render()], fps=1)
    """,
    "tqdm": """
        import tqdm as package
        from tqdm import tqdm, trange
        from tqdm.auto import tqdm as auto
        from tqdm.notebook import tqdm as notebook, trange as notebook_range
        for bar in (tqdm, auto, notebook, package.tqdm, package.autonotebook.tqdm):
            assert list(bar(range(3), desc="x", leave=False)) == [0, 1, 2]
            assert list(bar(n for n in "ab")) == ["a", "b"]
        assert list(trange(1, 3)) == list(notebook_range(1, 3, desc="x")) == [1, 2]
        with tqdm(total=5) as bar:
            while bar.n < bar.total:
                bar.update(); bar.set_postfix(loss=1); tqdm.write("x")
    """,
}

GYM = {
    "gymnasium": """
        import gymnasium
        for name in ("Taxi-v3", "CliffWalking-v0", "FrozenLake-v0", "FrozenLake-v1"):
            own = gymnasium.make(name, render_mode="human")
            own.reset(); assert len(own.step(0)) == 5; own.render(); own.close()
        absent = gymnasium.make("LunarLander-v2"); print(absent.action_space.n); absent.close()
        env.reset(); env.step(0)
    """,
    "gym": """
        import gym
        from gym.envs.registration import register
        from gym.envs.toy_text import discrete
        from gym.envs.toy_text.frozen_lake import generate_random_map
        from gym.spaces import Box, Discrete
        from gym.spaces.utils import flatdim
        gym.logger.set_level(40)
        assert gym.__version__ >= "0.26" and isinstance(env, gym.Env)
        assert not isinstance(env, discrete.DiscreteEnv)
        assert isinstance(env.action_space, Discrete) and flatdim(env.action_space) == 4
        assert not isinstance(env.action_space, gym.spaces.Tuple)
        register("Firm-v0", "gym.envs.toy_text:FrozenLakeEnv", kwargs={"is_slippery": False})
        own = gym.make("Firm-v0"); own.seed(0)
        assert (own.reset(), own.step(2)[:3], own.nS, len(own.env.P)) == (0, (1, 0, False), 16, 16)
        assert len(gym.make("Blackjack-v0").reset()) == 3
        own = discrete.DiscreteEnv(2, 1, {0: {0: [(1.0, 1, 5, True)]}}, [1, 0])
        assert own.step(0)[:3] == (1, 5, True)
        env.reset(); env.step(0)
    """,
    "pickled-max": """
        import pickle
        assert pickle.loads(pickle.dumps(np.max)) is np.max
        assert pickle.loads(pickle.dumps(np.random.choice))([3]) == 3
    """,
    "check-env": """
        from gymnasium.utils.env_checker import check_env
        check_env(env)
    """,
}

ALL = FILES | DISPLAYS | GYM
