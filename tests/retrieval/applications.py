"""Small applications, each with the routes that it serves."""

SHOP = {
    "api/main.py": """from fastapi import FastAPI
from api import orders
app = FastAPI()
PREFIX = "/api"
app.include_router(orders.router, prefix=f"{PREFIX}/v1")
""",
    "api/orders.py": """from fastapi import APIRouter
router = APIRouter(prefix="/orders")
@router.get("/{order_id}")
def one(order_id):
    return 1
@router.get("/latest")
def newest(): ...
@router.delete("/{order_id}")
def drop(order_id):
    return None
@router.post(
    "/{order_id}/refund", status_code=201
)
def give_back(order_id): ...
""",
    "web/app/(shop)/basket/[id]/page.tsx": "export default function Page() {}\n",
    "web/client.ts": """export async function load(id: string) {
  await fetch(`${BASE}/api/v1/orders/${id}?full=1`)
  await fetch(`/api/v1/orders/${id}`, {
    method: "DELETE",
  })
  await api.delete("/orders/" + id)
  await api.post<Done>("/api/v1/orders/" + id + "/refund", {})
  await api.get(`/api/v1/orders/${id}`, options)
  // fetch("/api/v1/orders/latest")
  router.push(`/basket/${id}`)
}
""",
    "tests/test_api.py": 'def test_shows_an_order(client):\n    client.get("/api/v1/orders/3")\n',
}

APPLICATIONS = {
    "FastAPI": (
        SHOP,
        """GET /api/v1/orders/{order_id} orders.py::one
        GET /api/v1/orders/latest orders.py::newest
        DELETE /api/v1/orders/{order_id} orders.py::drop
        POST /api/v1/orders/{order_id}/refund orders.py::give_back
        GET /basket/{id} page.tsx::Page""",
    ),
    "Flask": (
        {
            "shop/__init__.py": """from flask import Flask
from shop.cart import pages
def create():
    app = Flask(__name__)
    app.register_blueprint(pages, url_prefix="/cart")
    @app.route("/health")
    def health():
        return "ok"
    app.add_url_rule("/old", view_func=legacy, methods=["POST"])
def legacy(): ...
""",
            "shop/cart/__init__.py": 'pages = Blueprint("cart", __name__, url_prefix="/replaced")\n',
            "shop/cart/views.py": """from shop.cart import pages
@pages.route("/<int:id>", methods=("GET", "put"))
@login_required
def show(id): ...
@pages.get("/files/<path:name>")
@mock.patch("shop.x")
def file(name): ...
""",
        },
        """GET /health __init__.py:6-8
        POST /old __init__.py::legacy
        GET /cart/{id} views.py::show
        PUT /cart/{id} views.py::show
        GET /cart/files/{name*} views.py::file""",
    ),
    "Django": (
        {
            "site/urls.py": """from blog import views
api = DefaultRouter()
api.register(r"posts", views.Posts)
urlpatterns = [
    path("blog/", include(("blog.urls", "blog"))),
    path("api/", include(api.urls)),
]
urlpatterns += [path("me/", include([path("", login_required(views.me), name="me")]))]
""",
            "blog/urls.py": r"""from .views import Detail, year
extra = [re_path(r"^(?P<year>[0-9]{4})/(?:page-(?P<page>\d+)/)?$", year)]
urlpatterns = [path("<slug:slug>/", Detail.as_view(), {"a": 1})] + extra
""",
            "blog/views.py": "class Posts: ...\nclass Detail: ...\ndef me(): ...\ndef year(): ...\n",
        },
        """ANY /api/posts views.py::Posts
        ANY /api/posts/{pk} views.py::Posts
        ANY /me views.py::me
        ANY /blog/{slug} views.py::Detail
        ANY /blog/{year}/page-{page?} views.py::year""",
    ),
    "Express": (
        {
            "app.js": """const users = require("./users")
const app = express()
app.use(cors())
app.use("/api/users", guard, users)
app.use("/admin", require("./admin"))
app.get("env")
""",
            "users.js": """const { show, save } = require("./control")
const router = express.Router()
router
  .route("/:id")
  .get(guard, wrap(show))
  .put(save)
router.post("/", async (request, reply) => {
  await client.get("/elsewhere", options)
})
module.exports = router
""",
            "admin.js": 'const r = Router()\nr.all("/files/*", function (a, b) {})\nmodule.exports = r\n',
            "lost.js": 'export function add(app) {\n  app.get("/lost/:id?", () => 1)\n}\n',
            "control.js": "exports.show = () => {}\nexports.save = () => {}\n",
            "front.js": 'api.post("/api/users", body)\n',
        },
        """GET /api/users/{id} control.js::show
        PUT /api/users/{id} control.js::save
        POST /api/users users.js:7-9
        ANY /admin/files/{rest*} admin.js:2-2
        GET …/lost/{id?} lost.js:2-2""",
    ),
    "Hono and Fastify": (
        {
            "index.ts": """import books from "./books"
import { makeTags, plugin } from "./tags"
const app = new Hono().basePath("/api")
app.route("/books", books).route("/tags", makeTags())
const other = Fastify()
other.register(plugin, { prefix: "/v2" })
""",
            "books.ts": """export default new Hono<Env>()
  .get("/", (c) => c.json([]))
  .delete("/:id{[0-9]+}", (c) => {
    return c.json({})
  })
""",
            "tags.ts": """export function makeTags() {
  const tags = new Hono()
  tags.get("/:name", named)
  return tags
}
function named() {}
export async function plugin(fastify) {
  fastify.get("/ping", { schema }, named)
}
""",
        },
        """GET /api/books books.ts:2-2
        DELETE /api/books/{id} books.ts:3-5
        GET /api/tags/{name} tags.ts::named
        GET /v2/ping tags.ts::named""",
    ),
    "NestJS and React Router": (
        {
            "cats.ts": """@Controller("cats")
export class Cats {
  @Get(":id")
  one() {}
  @Post()
  add() {}
}
""",
            "App.tsx": """import { Team, Member } from "./pages"
export const App = () => (
  <Routes>
    <Route path="/team" element={<Guard><Team /></Guard>}>
      <Route path=":id" element={<Member />} />
    </Route>
  </Routes>
)
createBrowserRouter([{ path: "/us", children: [{ path: "me", Component: Member }] }])
""",
            "pages.tsx": "export function Team() {}\nexport function Member() {}\n",
        },
        """GET /cats/{id} cats.ts::Cats.one
        POST /cats cats.ts::Cats.add
        GET /team pages.tsx::Team
        GET /team/{id} pages.tsx::Member
        GET /us/me pages.tsx::Member""",
    ),
    "file routers": (
        {
            "next/package.json": '{"dependencies": {"next": "15"}}\n',
            "next/src/app/api/files/[...path]/route.ts": """export async function GET() {}
export const PUT = guard(save)
""",
            "next/src/app/_parts/page.tsx": "export default function Part() {}\n",
            "next/pages/blog/index.tsx": "function Blog() {}\nexport default Blog\n",
            "next/pages/_app.tsx": "export default function App() {}\n",
            "next/pages/api/ping.ts": "export default function ping() {}\n",
            "plain/package.json": '{"dependencies": {"react": "19"}}\n',
            "plain/src/pages/Home.tsx": "export default function Home() {}\n",
            "kit/src/routes/[[lang]]/about/+page.svelte": "<h1>About</h1>\n",
            "kit/src/routes/feed/+server.ts": "export function POST() {}\n",
            "nuxt/package.json": '{"devDependencies": {"nuxt": "4"}}\n',
            "nuxt/pages/users/[id].vue": "<template><p>User</p></template>\n",
            "nuxt/server/api/users/[id].delete.ts": "remove()\n",
            "remix/package.json": '{"dependencies": {"@remix-run/react": "2"}}\n',
            "remix/app/routes/_shell.notes.$noteId.tsx": "export default function Note() {}\n",
            "astro/src/pages/tags/[tag].astro": "<h1>Tag</h1>\n",
        },
        """GET /api/files/{path*} route.ts::GET
        PUT /api/files/{path*} route.ts::PUT
        GET /blog index.tsx::Blog
        ANY /api/ping ping.ts::ping
        GET /{lang?}/about +page.svelte:1-1
        POST /feed +server.ts::POST
        GET /users/{id} [id].vue:1-1
        DELETE /api/users/{id} [id].delete.ts:1-1
        GET /notes/{noteId} _shell.notes.$noteId.tsx::Note
        GET /tags/{tag} [tag].astro:1-1""",
    ),
    "Rails": (
        {
            "config/routes.rb": """Rails.application.routes.draw do
  root "stories#index"
  get "/top(/:days)" => "stories#index", as: :top
  resources :stories, only: %i[show update] do
    post :vote, on: :member
    collection do
      get "search"
    end
    resources :replies, only: :create
  end
  namespace :admin do
    resource :profile, except: [:new, :create, :edit, :update, :destroy]
  end
  get "/old", to: redirect("/top")
end
""",
            "app/controllers/stories_controller.rb": "class StoriesController\n"
            + "".join(f"  def {name}\n  end\n" for name in ("index", "show", "update", "vote"))
            + "end\n",
            "app/controllers/replies_controller.rb": "class RepliesController\n  def create\n  end\nend\n",
            "app/controllers/admin/profiles_controller.rb": """module Admin
  class ProfilesController
    def show
    end
  end
end
""",
        },
        """GET / stories_controller.rb::StoriesController.index
        GET /top stories_controller.rb::StoriesController.index
        GET /top/{days} stories_controller.rb::StoriesController.index
        GET /stories/{id} stories_controller.rb::StoriesController.show
        PATCH /stories/{id} stories_controller.rb::StoriesController.update
        PUT /stories/{id} stories_controller.rb::StoriesController.update
        POST /stories/{id}/vote stories_controller.rb::StoriesController.vote
        GET /stories/search stories_controller.rb::StoriesController
        POST /stories/{story_id}/replies replies_controller.rb::RepliesController.create
        GET /admin/profile profiles_controller.rb::ProfilesController.show
        GET /old routes.rb:14-14""",
    ),
    "Spring": (
        {
            "Pets.java": """@RestController
@RequestMapping("/owners/{ownerId}")
class Pets {
    @GetMapping({"/pets", "/animals"})
    List<Pet> all() {}
    @PostMapping
    void add() {}
    @RequestMapping(value = "/pets/{id:\\\\d+}", method = RequestMethod.DELETE)
    void drop() {}
}
""",
            "Remote.java": """@FeignClient("a")
interface Remote {
    @GetMapping("/far")
    String far();
}
""",
            "Vets.kt": """@RestController
class Vets {
    @GetMapping(value = ["vets"])
    fun all() = 1
}
""",
        },
        """GET /owners/{ownerId}/pets Pets.java::Pets.all
        GET /owners/{ownerId}/animals Pets.java::Pets.all
        POST /owners/{ownerId} Pets.java::Pets.add
        DELETE /owners/{ownerId}/pets/{id} Pets.java::Pets.drop
        GET /vets Vets.kt::Vets.all""",
    ),
    "Go": (
        {
            "go.mod": "module example.test/shop\n",
            "main.go": """package main
import "example.test/shop/carts"
func plain(users *UserHandler) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /users/{id}", users.Show)
	mux.Handle("/files/{path...}", logged(http.HandlerFunc(files)))
	client.Get("/other", options)
}
func gorilla() {
	r := mux.NewRouter()
	api := r.PathPrefix("/g").Subrouter()
	api.HandleFunc("/{id:[0-9]+}", files).Methods("PUT", http.MethodPatch)
}
func withChi() {
	r := chi.NewRouter()
	r.Route("/c", func(r chi.Router) {
		r.With(guard).Post("/", files)
		r.Mount("/admin", admin())
	})
}
func admin() http.Handler {
	r := chi.NewRouter()
	r.Get("/logs", func(w W, r R) {})
	return r
}
func withGin() {
	engine := gin.Default()
	v1 := engine.Group("/v1", guard())
	carts.Register(v1.Group("/carts"))
}
func files() {}
func (h *UserHandler) Show() {}
func (h *TeamHandler) Show() {}
""",
            "carts/routes.go": """package carts
func Register(g *gin.RouterGroup) {
	g.GET("/:id", guard, One)
}
func One() {}
""",
            "echo.go": """package main
import "github.com/labstack/echo/v4"
func e() {
	e := echo.New()
	e.DELETE("/e/:id", files, admin)
}
""",
        },
        """GET /users/{id} main.go::UserHandler.Show
        ANY /files/{path*} main.go::files
        PUT /g/{id} main.go::files
        PATCH /g/{id} main.go::files
        POST /c main.go::files
        GET /c/admin/logs main.go:23-23
        GET /v1/carts/{id} routes.go::One
        DELETE /e/{id} main.go::files""",
    ),
}
